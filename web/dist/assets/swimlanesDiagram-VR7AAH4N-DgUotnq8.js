import{r,t}from"./chunk-SHT3W25Y-C1RpJUo1.js";import"./chunk-POPQ4Y6H-D7pDtHLb.js";import{ur as n}from"./diagram-Cfs4N929.js";import"./chunk-F27PBJKO-Cij70Nyw.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};