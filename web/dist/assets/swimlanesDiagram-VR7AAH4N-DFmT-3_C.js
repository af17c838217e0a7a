import{r,t}from"./chunk-SHT3W25Y-CfVLydyp.js";import"./chunk-POPQ4Y6H-BawVjIcb.js";import{ur as n}from"./diagram--bjyIFFH.js";import"./chunk-F27PBJKO-BUkJMmRb.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};