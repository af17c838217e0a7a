import{r,t}from"./chunk-SHT3W25Y-eDdfVltV.js";import"./chunk-POPQ4Y6H-DMqHormg.js";import{ur as n}from"./diagram-CSPmaJe-.js";import"./chunk-F27PBJKO-3H_WGq1B.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};