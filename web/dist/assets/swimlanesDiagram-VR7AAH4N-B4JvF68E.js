import{r,t}from"./chunk-SHT3W25Y-BbFSJNgH.js";import"./chunk-POPQ4Y6H-CnPRpUiy.js";import{ur as n}from"./diagram-D5zhWTLB.js";import"./chunk-F27PBJKO-D4Q9xyjO.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};