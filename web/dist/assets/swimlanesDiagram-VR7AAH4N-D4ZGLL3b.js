import{r,t}from"./chunk-SHT3W25Y-Bhm0A4D1.js";import"./chunk-POPQ4Y6H-DZGNceI7.js";import{ur as n}from"./diagram-CJfXm2NR.js";import"./chunk-F27PBJKO-hlx_Kj02.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};