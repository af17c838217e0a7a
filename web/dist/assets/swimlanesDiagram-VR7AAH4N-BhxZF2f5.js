import{r,t}from"./chunk-SHT3W25Y-DSDm2hkK.js";import"./chunk-POPQ4Y6H-Bw7BfPxo.js";import{ur as n}from"./diagram-Cl4Lnq1W.js";import"./chunk-F27PBJKO-C3S5ejlD.js";var e=t({defaultLayout:`swimlane`,styles:n(t=>`${r(t)}
  .swimlane.cluster rect {
    stroke: ${t.clusterBorder} !important;
  }
  [data-look="neo"].cluster rect {
    filter: none;
  }
`,`getStyles`)});export{e as diagram};