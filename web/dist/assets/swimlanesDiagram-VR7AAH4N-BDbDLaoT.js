import{r,t}from"./chunk-SHT3W25Y-D0A_YLC2.js";import"./chunk-POPQ4Y6H-CawWnUlX.js";import{ur as n}from"./diagram-Buis0oyR.js";import"./chunk-F27PBJKO-Cpu4JPb3.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};