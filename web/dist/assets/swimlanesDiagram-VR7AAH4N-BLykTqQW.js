import{r,t}from"./chunk-SHT3W25Y-P2RD7Mzc.js";import"./chunk-POPQ4Y6H-nXvyAzzI.js";import{ur as n}from"./diagram-CIFsrLnD.js";import"./chunk-F27PBJKO-D_7gbBLs.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};