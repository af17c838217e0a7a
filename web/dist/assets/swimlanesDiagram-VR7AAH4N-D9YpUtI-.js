import{r,t}from"./chunk-SHT3W25Y-EpRhINPz.js";import"./chunk-POPQ4Y6H-D7HD9lS_.js";import{ur as n}from"./diagram-C_tZzM_P.js";import"./chunk-F27PBJKO-Dqd3azzA.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};