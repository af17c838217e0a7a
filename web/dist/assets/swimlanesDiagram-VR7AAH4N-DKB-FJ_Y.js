import{r,t}from"./chunk-SHT3W25Y-Cc5UhHgd.js";import"./chunk-POPQ4Y6H-nVQDgUYg.js";import{ur as n}from"./diagram-BkcdxLW1.js";import"./chunk-F27PBJKO-Bdq_Fh0i.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};