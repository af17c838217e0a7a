import{r,t}from"./chunk-SHT3W25Y-CYpFVUee.js";import"./chunk-POPQ4Y6H-B-6RJPCl.js";import{ur as n}from"./diagram-BGxWdXgl.js";import"./chunk-F27PBJKO-B6TYM4YI.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};