import{r,t}from"./chunk-SHT3W25Y-mr0BaFrX.js";import"./chunk-POPQ4Y6H-DDGk-WYF.js";import{ur as n}from"./diagram-D68R5unS.js";import"./chunk-F27PBJKO-Bvv5dTLs.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};