import{r,t}from"./chunk-SHT3W25Y-k1kJUBxa.js";import"./chunk-POPQ4Y6H-Da2fjAcp.js";import{ur as n}from"./diagram-CJgKHy4X.js";import"./chunk-F27PBJKO-DwMoh3hY.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};