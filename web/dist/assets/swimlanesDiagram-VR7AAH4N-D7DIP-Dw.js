import{r,t}from"./chunk-SHT3W25Y-Cy1dGoiq.js";import"./chunk-POPQ4Y6H-CuFL2Pny.js";import{ur as n}from"./diagram-DbaaXd66.js";import"./chunk-F27PBJKO-CiQTcPZt.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};