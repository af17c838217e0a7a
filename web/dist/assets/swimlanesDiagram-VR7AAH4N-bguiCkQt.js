import{r,t}from"./chunk-SHT3W25Y-DzZjmvrW.js";import"./chunk-POPQ4Y6H-BN_rzPwM.js";import{ur as n}from"./diagram-DD1z739U.js";import"./chunk-F27PBJKO-CJJd9xlp.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};