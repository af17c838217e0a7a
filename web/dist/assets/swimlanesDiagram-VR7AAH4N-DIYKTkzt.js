import{r,t}from"./chunk-SHT3W25Y-D01eC-ZW.js";import"./chunk-POPQ4Y6H-tV-4UHNa.js";import{ur as n}from"./diagram-TTSKBqeK.js";import"./chunk-F27PBJKO-Bjti6xt3.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};