import{r,t}from"./chunk-SHT3W25Y-DNGIgA_1.js";import"./chunk-POPQ4Y6H-CP0QtQJk.js";import{ur as n}from"./diagram-n_GNCycC.js";import"./chunk-F27PBJKO-CaQ5StX6.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};