import{r,t}from"./chunk-SHT3W25Y-CrDU50lt.js";import"./chunk-POPQ4Y6H-B3Rf-ZzQ.js";import{ur as n}from"./diagram-TXsMMAuj.js";import"./chunk-F27PBJKO-CtLpd5Pt.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};