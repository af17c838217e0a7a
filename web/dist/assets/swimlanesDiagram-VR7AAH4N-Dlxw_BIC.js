import{r,t}from"./chunk-SHT3W25Y-BsPcKRr-.js";import"./chunk-POPQ4Y6H-4ZY7WVuJ.js";import{ur as n}from"./diagram-aqHByJCq.js";import"./chunk-F27PBJKO-CUOg7Yee.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};