import{r,t}from"./chunk-SHT3W25Y-Cz5g4jiE.js";import"./chunk-POPQ4Y6H-CnCMnFPm.js";import{ur as n}from"./diagram-tQxeRb9k.js";import"./chunk-F27PBJKO-CfQ6iSwK.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};