import{r,t}from"./chunk-SHT3W25Y-DUBpR_Ip.js";import"./chunk-POPQ4Y6H-D6-VJ8wg.js";import{ur as n}from"./diagram-B1vUht2W.js";import"./chunk-F27PBJKO-BQc7h2Pg.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};