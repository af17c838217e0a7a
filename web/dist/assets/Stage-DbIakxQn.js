import{$n as it,A as ln,Ai as J,An as Y,At as i,Bi as a,Ci as o,Cn as s,Di as c,Ei as l,Fi as u,Fn as d,Gr as f,Ii as p,Ji as ee,Kr as m,Mi as h,Mr as g,Ni as _,Nn as te,Oi as v,On as y,Pi as ne,Pn as re,Rr as ie,Si as b,T,Tn as S,Ui as ae,Ur as C,Vi as oe,Vr as w,Wi as x,Z as se,Zn as ce,_n as le,ai as E,cr,di as de,dr,gi as D,gr as O,gt as k,ii as A,ir,ji as nt,jn as j,li as M,mi as N,mn as rt,mr as P,oi as e,pi as at,pn as F,qr as I,rr,sn as L,st,t as R,ti as z,tr as B,un as V,ur,vn as lt,vr as H,vt as U,wi as W,wn as ut,wr as dt,wt as en,xr as tn,yn as nn,zr as G}from"./index-Oo4Clwto.js";import{n as rn,r as an,t as on}from"./width.svelte-DrgKaNiV.js";import{a as sn,i as cn,t as K}from"./recorder.svelte-DaNwmt15.js";var q=1<<20,t=16*q,n=e=>({wants:`a string of up to ${e} characters`,passes:t=>typeof t==`string`&&t.length<=e}),r=e=>({wants:`a string like ${e.source}`,passes:t=>typeof t==`string`&&e.test(t)}),X=(e,t)=>({wants:`a ${e.name} of up to ${t/q} MB`,passes:n=>n instanceof e&&n.size<=t}),Z=({wants:e,passes:t})=>({wants:e,passes:e=>e===void 0||t(e)}),Q={call:{tool:n(32),json:n(t)},request:{method:r(/^(GET|POST|PUT|PATCH|DELETE)$/),path:n(8e3),body:Z(X(Blob,t))},draft:{text:Z(n(2e5)),file:Z(X(File,256*q))},openSession:{id:Z(r(/^\w{1,64}$/))},card:{title:n(200),text:Z(n(1e3)),at:Z(n(1e3))},badge:{text:n(64)},download:{file:X(File,1024*q)},record:{to:n(1e3),seconds:{wants:`from 1 to 300`,passes:e=>typeof e==`number`&&e>=1&&e<=300}},stopRecording:{},fault:{message:n(1e3),stack:Z(n(2e3))}};function un(e,t){if(typeof e!=`string`||!Object.hasOwn(Q,e))throw Error(`Keel has no such function.`);for(let[n,{wants:r,passes:i}]of Object.entries(Q[e]))if(!i(Object(t)[n]))throw Error(`${e}: ${n} must be ${r}.`)}function dn(){let e=[];return()=>(e=e.filter(e=>e>Date.now()-1e4),e.length<5&&e.push(Date.now())>0)}var er=new Set([`$$slots`,`$$events`,`$$legacy`]),tr=e(`<iframe sandbox="allow-scripts allow-forms allow-modals" class="svelte-1iv64cl"></iframe>`),nr=e(`<div class="fault svelte-1iv64cl"><!></div>`),ot=e(`<!> <!>`,1),tt=e(`<!> <!>`,1),ar=e(`<div class="title svelte-v1igmu"><!> <!></div> <!> <!>`,1),or=e(`<!> <!> <!>`,1),sr=e(`<div class="frame svelte-v1igmu"><!></div>`),ue=e(`<div><!> <!></div>`);function lr(e,t){oe(t,!0);let n=new on(()=>t.room),r=p(()=>Y.shown),q=p(()=>Y.full),X=p(()=>!!N(q)||n.covers),Z=p(()=>s(N(r))),Q=new H,lr=e=>Q.set(e,(Q.get(e)??0)+1);W(()=>void(Y.covers=!!N(r)&&n.covers)),W(()=>{N(r)&&!Q.has(N(r))&&Q.set(N(r),0)}),o(()=>{let e=d.query.get(`at`);N(q)&&e!==null&&D(()=>Y.tell(N(q),{kind:`open`,at:e}))}),o(()=>{if(!N(q))return;let e=U.name=j(N(q));return()=>D(()=>U.name===e&&(U.name=``))});let ct=d.query;o(()=>{d.query!==ct&&D(()=>n.covers)&&(Y.docked=void 0),ct=d.query});function et(e){Y.inChat||re(Y.session?te(Y.session):`/`),n.covers?Y.docked=void 0:Y.open(e)}var $=ue();let ei;var ti=c($),ni=e=>{let t=p(()=>N(r));var i=or(),a=v(i),o=e=>{rn(e,{get width(){return n.width},get least(){return 320},get most(){return n.most},get resize(){return n.resize}})};I(a,e=>{N(X)||e(o)});var s=J(a,2);{let e=p(()=>!N(X));k(s,{get inner(){return N(e)},children:(e,n)=>{var r=ar(),i=v(r),a=c(i),o=e=>{R(e,{get app(){return N(Z)}})};I(a,e=>{N(Z)&&e(o)});var s=J(a,2);w(s,()=>N(X)?`h1`:`h2`,!1,(e,n)=>{G(e,0,`truncate svelte-v1igmu`);var r=M();b(e=>z(r,e),[()=>j(N(t))]),A(n,r)}),x(i);var l=J(i,2);{let e=p(()=>O(`Reload the app\0重新加载应用`));F(l,{get icon(){return T},get label(){return N(e)},onclick:()=>lr(N(t))})}var u=J(l,2),d=e=>{var n=tt(),r=v(n),i=e=>{{let n=p(()=>O(`Full size\0全尺寸显示`)),r=p(()=>ut(N(t)));F(e,{get icon(){return an},get label(){return N(n)},get href(){return N(r)}})}};I(r,e=>{N(X)||e(i)});var a=J(r,2);{let e=p(()=>O(`Close the app\0关闭应用`));F(a,{get icon(){return rt},get label(){return N(e)},onclick:()=>Y.docked=void 0})}A(e,n)},f=e=>{{let n=p(()=>O(`Show beside the chat\0在对话旁显示`));F(e,{get icon(){return st},get label(){return N(n)},onclick:()=>et(N(t))})}};I(u,e=>{N(q)?L.current||e(f,1):e(d)}),A(e,r)},$$slots:{default:!0}})}var l=J(s,2),u=e=>{var t=E(),n=v(t),r=e=>{V(e,{get title(){return S.error}})};I(n,e=>{S.error&&e(r)}),A(e,t)},d=e=>{{let t=e=>{le(e,{href:`/apps`,children:(e,t)=>{ae();var n=M();b(e=>z(n,e),[()=>O(`Apps\0应用`)]),A(e,n)},$$slots:{default:!0}})},n=p(()=>!N(Z)||N(Z).status===`removed`?O(`There is no such app\0没有这个应用`):N(Z).manifest.page?O(`This app is switched off\0这个应用已停用`):O(`An extension has no page\0扩展没有页面`)),r=p(()=>N(Z)?.problem);V(e,{get icon(){return ln},get title(){return N(n)},get help(){return N(r)},action:t,$$slots:{action:!0}})}},f=p(()=>!N(Z)||!y(N(Z)));I(l,e=>{S.value?N(f)&&e(d,1):e(u)}),A(e,i)};I(ti,e=>{N(r)&&e(ni)});var ri=J(ti,2);C(ri,17,()=>Q,([e,t])=>e,(e,t)=>{let n=u(()=>ee(N(t),2)),d=()=>N(n)[0],f=p(()=>s(d()));var T=E(),C=v(T),w=e=>{var t=sr(),u=c(t);m(u,()=>`${N(f).digest} ${N(n)[1]}`,e=>{(function(e,t){oe(t,!0);let n=tn(t,er),{id:r,showChat:u,reload:d}=D(()=>({...n})),f=p(()=>dr()?`dark`:`light`),ee=D(()=>`/api/apps/${r}/page?theme=${N(f)}&language=${P()}`),m=_(void 0),y=_(void 0),T=_(``),C=_(0),w=_(!1),E=e=>N(y)?.postMessage(e);o(()=>{let e=N(y);return N(w)&&e?.close(),()=>e?.close()}),o(()=>{if(N(C)>1&&h(w,!0),N(C)===0||N(y))return;let e=setTimeout(()=>h(w,!0),5e3);return()=>clearTimeout(e)}),o(()=>{ur.value;let e=getComputedStyle(document.documentElement),t=`/* A theme is a set of tokens and nothing else. Each colour is light-dark(light, dark). */

[data-theme='keel'] {
	--surface: light-dark(#ffffff, #17181b);
	--surface-side: light-dark(#f7f7f8, #111214);
	--surface-raised: light-dark(#ffffff, #212327);
	--surface-sunken: light-dark(#f4f5f6, #1e2024);
	--ink: light-dark(#1b1d21, #e9eaec);
	--ink-soft: light-dark(#5c616b, #a2a7b0);
	--accent: light-dark(#1f5fbf, #7fb0f5);
	--on-accent: light-dark(#ffffff, #0d1a2d);
}

[data-theme='paper'] {
	--surface: light-dark(#fcfaf6, #1d1b18);
	--surface-side: light-dark(#f5f1e9, #171513);
	--surface-raised: light-dark(#ffffff, #292621);
	--surface-sunken: light-dark(#f3efe6, #25221e);
	--ink: light-dark(#28231c, #ece7de);
	--ink-soft: light-dark(#645b4e, #b0a798);
	--accent: light-dark(#a2461c, #eba27c);
	--on-accent: light-dark(#ffffff, #2a1307);
}

[data-theme='moss'] {
	--surface: light-dark(#fbfdfb, #151a17);
	--surface-side: light-dark(#f1f5f1, #101412);
	--surface-raised: light-dark(#ffffff, #1f2622);
	--surface-sunken: light-dark(#eef3ef, #1c221e);
	--ink: light-dark(#19211c, #e5ece7);
	--ink-soft: light-dark(#536158, #9dada3);
	--accent: light-dark(#1c6b49, #7dcba4);
	--on-accent: light-dark(#ffffff, #0a2016);
}

[data-theme='slate'] {
	--surface: light-dark(#ffffff, #000000);
	--surface-side: light-dark(#f5f5f5, #0b0b0b);
	--surface-raised: light-dark(#ffffff, #181818);
	--surface-sunken: light-dark(#f2f2f2, #141414);
	--ink: light-dark(#000000, #ffffff);
	--ink-soft: light-dark(#474747, #bdbdbd);
	--accent: light-dark(#161616, #f2f2f2);
	--on-accent: light-dark(#ffffff, #000000);
}

[data-theme] {
	--hover: color-mix(in srgb, var(--ink) 5%, transparent);
	--selected: color-mix(in srgb, var(--ink) 8%, transparent);
	--line: color-mix(in srgb, var(--ink) 10%, transparent);
	--line-strong: color-mix(in srgb, var(--ink) 20%, transparent);
	--accent-soft: color-mix(in srgb, var(--accent) 10%, transparent);

	--good: light-dark(#176b3a, #72d096);
	--warn: light-dark(#835400, #e8bc62);
	--bad: light-dark(#b3261e, #f59790);
	--good-soft: color-mix(in srgb, var(--good) 10%, transparent);
	--warn-soft: color-mix(in srgb, var(--warn) 10%, transparent);
	--bad-soft: color-mix(in srgb, var(--bad) 9%, transparent);

	--code-keyword: light-dark(#8a2fa8, #d2a2f0);
	--code-string: light-dark(#1a6b3c, #8fd3a4);
	--code-number: light-dark(#9a4a0b, #f0b27a);
	--code-name: light-dark(#1a58b0, #8dbaf7);

	--chart-1: light-dark(#3b76d1, #6ea3f0);
	--chart-2: light-dark(#2a9d8f, #55c2b4);
	--chart-3: light-dark(#d9822b, #eda862);
	--chart-4: light-dark(#9061c2, #b690e0);
	--chart-5: light-dark(#8a909b, #868c96);

	/* What documents expect behind them, in any theme. */
	--page-white: #ffffff;
	--scrim: light-dark(#14161a52, #000000a3);
	--shadow-low: 0 1px 2px light-dark(#14161a0d, #00000033), 0 2px 12px light-dark(#14161a08, #00000026);
	--shadow-high: 0 2px 6px light-dark(#14161a12, #00000052), 0 12px 32px light-dark(#14161a1f, #0000007a);
}

:root {
	--font: Inter, system-ui, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif;
	--font-mono: ui-monospace, 'SF Mono', 'Cascadia Mono', Menlo, Consolas, 'Liberation Mono', var(--font);

	--type-caption: 0.75rem;
	--type-small: 0.8125rem;
	--type-ui: 0.875rem;
	--type-body: 0.9375rem;
	--type-lead: 1rem;
	--type-heading: 1.125rem;
	--type-title: 1.375rem;
	--type-display: 1.75rem;
	--type-inline-code: 0.875em;

	--radius-small: 6px;
	--radius: 8px;
	--radius-large: 12px;
	--radius-round: 999px;

	--control: 32px;
	--control-small: 28px;
	--bar: 52px;
	--column: 46rem;
	--quick: 120ms;

	@media (pointer: coarse) {
		--control: 40px;
		--control-small: 36px;
	}
}

[data-tone] {
	--tone: var(--ink-soft);
	--tone-soft: var(--hover);
}

[data-tone='accent'] {
	--tone: var(--accent);
	--tone-soft: var(--accent-soft);
}

[data-tone='good'] {
	--tone: var(--good);
	--tone-soft: var(--good-soft);
}

[data-tone='warn'] {
	--tone: var(--warn);
	--tone-soft: var(--warn-soft);
}

[data-tone='bad'] {
	--tone: var(--bad);
	--tone-soft: var(--bad-soft);
}
`.match(/--[\w-]+(?=:)/g)??[],n=Object.fromEntries(t.map(t=>[t,e.getPropertyValue(t)]));E({kind:`look`,look:{theme:N(f),language:P(),variables:n}})});let k=p(()=>[s(r)?.revision,cr.returns,N(f),ur.value,P()].join()),L=D(()=>N(k));o(()=>{N(y)&&N(k)!==L&&(L=N(k),E({kind:`change`}))});let st=p(()=>JSON.stringify(K.stateOf(r)));o(()=>E({kind:`recording`,recording:JSON.parse(N(st))})),o(()=>{let e=Y.mail.filter(({app:e})=>e===r);if(N(y)&&!N(w)&&e.length!==0){Y.mail=Y.mail.filter(({app:e})=>e!==r);for(let{news:t}of e)E(t)}});var R=ot();de(`message`,l,function({source:e,data:t,ports:[n]}){if(N(m)&&e===N(m).contentWindow&&t===`keel`&&n){if(N(y))return void h(w,!0);(function(e,t,n){let r=function(e,t){let[n,r]=[dn(),dn()],i=()=>j(e),a=()=>Y.shown===e&&!document.hidden&&navigator.userActivation.isActive;function o(e,t,r){n()&&nn(e,{action:{label:t,run:()=>lt(r)}})}let c=(e,t)=>a()?t():o(e,O(`Allow\0允许`),t);return{async call({tool:t,json:n}){let r=s(e)?.manifest.tools?.find(({name:e})=>e===t);if(!r)throw Error(`app.json declares no tool named ${t}.`);let i={path:{id:e,name:t}},{value:a}=await rr(B.POST(`/api/apps/{id}/tools/{name}`,{params:i,body:JSON.parse(n)}));return r.effect!==`read`&&S.refresh(),a},async request({method:t,path:n,body:r}){let i=await cn(sn(e,n),t,r);if(t!==`GET`&&S.refresh(),i.status!==204)return/^application\/json\b/.test(i.headers.get(`Content-Type`)??``)?i.json():i.blob()},draft:({text:e,file:n})=>c(O(`{name} has something to add to your message.\0{name} 想往你的消息里添加内容。`,{name:i()}),async()=>{let r=en(Y.session);e&&r.change({text:r.value.text.replace(/(.)$/,`$1
`)+e}),n&&r.attach([n],await rr(B.GET(`/api/defaults`))),t.showChat()}),openSession:({id:e})=>c(O(`{name} wants to open a chat.\0{name} 想打开一个对话。`,{name:i()}),()=>re(e?te(e):`/`)),download:({file:e})=>c(O(`{name} has a file for you to save.\0{name} 有一个文件供你保存。`,{name:i()}),()=>se(e,e.name)),card:({title:t,text:n,at:r})=>o([i(),t,n].filter(Boolean).join(` · `),O(`Open\0打开`),()=>Y.open(e,r===void 0?void 0:{kind:`open`,at:r})),async badge({text:t}){t!==(s(e)?.badge??``)&&await B.PATCH(`/api/apps/{id}`,{...ir(e),body:{badge:t}})},record({to:t,seconds:n}){if(!s(e)?.manifest.capabilities?.microphone)throw Error(`record needs capabilities.microphone.`);if(!a())throw Error(`A recording starts only at a click or a key press.`);return sn(e,t),K.start(e,t,n)},stopRecording:()=>K.finish(e),async fault({message:n,stack:i=``}){t.showFault(n);let a=i.includes(n)?i:`${n}
${i}`.trim();r()&&await B.POST(`/api/apps/{id}/log`,{...ir(e),body:{text:a}})}}}(e,n),i=e=>t.postMessage(e);t.onmessage=async({data:e})=>{let{id:t,name:n,args:a}=Object(e);if(typeof t==`number`)try{un(n,a),i({kind:`answer`,id:t,value:await r[n](a)})}catch(e){i({kind:`answer`,id:t,failure:{message:ce(e),status:e instanceof it?e.status:void 0}})}}})(r,n,{showChat:u,showFault:e=>h(T,nt(e))}),h(y,n)}});var H=v(R),U=e=>{{let t=e=>{le(e,{get onclick(){return d},children:(e,t)=>{ae();var n=M();b(e=>z(n,e),[()=>O(`Reload the app\0重新加载应用`)]),A(e,n)},$$slots:{default:!0}})},n=p(()=>O(`This app’s page is gone\0这个应用的页面不见了`)),r=p(()=>O(`It left its frame, or could not be loaded.\0它跳转到了别处，或者没能加载。`));V(e,{get title(){return N(n)},get help(){return N(r)},action:t,$$slots:{action:!0}})}},W=e=>{var t=tr();let n;dt(t,e=>h(m,e),()=>N(m)),b(e=>{g(t,`src`,ee),g(t,`title`,e),n=ie(t,``,n,{opacity:+!!N(y)})},[()=>j(r)]),de(`load`,t,()=>ne(C)),at(t),A(e,t)};I(H,e=>{N(w)?e(U):e(W,-1)});var ut=J(H,2),G=e=>{var t=nr(),n=c(t);i(n,{tone:`bad`,action:e=>{{let t=p(()=>O(`Dismiss\0关闭提示`));F(e,{small:!0,get icon(){return rt},get label(){return N(t)},onclick:()=>h(T,``)})}},children:(e,t)=>{ae();var n=M();b(()=>z(n,N(T))),A(e,n)},$$slots:{action:!0,default:!0}}),x(t),A(e,t)};I(ut,e=>{N(T)&&e(G)}),A(e,R),a()})(e,{get id(){return d()},showChat:()=>et(d()),reload:()=>lr(d())})}),x(t),b(()=>g(t,`hidden`,d()!==N(r))),A(e,t)},k=p(()=>N(f)&&y(N(f)));I(C,e=>{N(k)&&e(w)}),A(e,T)}),x($),b(e=>{G($,1,f([`stage`,{fills:N(X)}]),`svelte-v1igmu`),g($,`hidden`,!N(r)),g($,`role`,N(X)?`main`:`complementary`),g($,`aria-label`,e),ei=ie($,``,ei,{width:N(X)?void 0:`${n.width}px`})},[()=>N(r)&&j(N(r))]),A(e,$),a()}export{lr as default};