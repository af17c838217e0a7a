import{$n as rt,A as ln,Ai as J,An as Y,At as i,Bi as a,Ci as o,Cn as s,Ct as c,Di as l,Ei as u,Fi as d,Fn as f,Gr as p,Ii as m,Ji as h,Kr as g,Mi as _,Mr as v,Ni as y,Nn as ee,Oi as b,On as x,Pi as te,Pn as ne,Rr as re,Si as S,T,Tn as w,Ui as ie,Ur as C,Vi as ae,Vr as E,Wi as D,Z as oe,Zn as se,_n as ce,ai as O,cr,di as ue,dr,ft as k,gi as A,gr as j,ii as M,ir,ji as tt,jn as N,li as P,mi as F,mn as nt,mr as I,oi as e,pi as it,pn as L,qr as R,rr,sn as ot,t as z,ti as B,tr as V,un as H,ur,vn as ct,vr as U,wi as W,wn as lt,wr as ut,wt as dt,xr as en,xt as tn,yn as nn,zr as G}from"./index-uTwR7bzL.js";import{n as rn,r as an,t as on}from"./width.svelte-DzAP7BGt.js";import{a as sn,i as cn,t as K}from"./recorder.svelte-CUXRHPXB.js";var q=1<<20,t=16*q,n=e=>({wants:`a string of up to ${e} characters`,passes:t=>typeof t==`string`&&t.length<=e}),r=e=>({wants:`a string like ${e.source}`,passes:t=>typeof t==`string`&&e.test(t)}),X=(e,t)=>({wants:`a ${e.name} of up to ${t/q} MB`,passes:n=>n instanceof e&&n.size<=t}),Z=({wants:e,passes:t})=>({wants:e,passes:e=>e===void 0||t(e)}),Q={call:{tool:n(32),json:n(t)},request:{method:r(/^(GET|POST|PUT|PATCH|DELETE)$/),path:n(8e3),body:Z(X(Blob,t))},draft:{text:Z(n(2e5)),file:Z(X(File,256*q))},openSession:{id:Z(r(/^\w{1,64}$/))},card:{title:n(200),text:Z(n(1e3)),at:Z(n(1e3))},badge:{text:n(64)},download:{file:X(File,1024*q)},record:{to:n(1e3),seconds:{wants:`from 1 to 300`,passes:e=>typeof e==`number`&&e>=1&&e<=300}},stopRecording:{},fault:{message:n(1e3),stack:Z(n(2e3))}};function un(e,t){if(typeof e!=`string`||!Object.hasOwn(Q,e))throw Error(`Keel has no such function.`);for(let[n,{wants:r,passes:i}]of Object.entries(Q[e]))if(!i(Object(t)[n]))throw Error(`${e}: ${n} must be ${r}.`)}function dn(){let e=[];return()=>(e=e.filter(e=>e>Date.now()-1e4),e.length<5&&e.push(Date.now())>0)}var er=new Set([`$$slots`,`$$events`,`$$legacy`]),tr=e(`<iframe sandbox="allow-scripts allow-forms allow-modals" class="svelte-1iv64cl"></iframe>`),nr=e(`<div class="fault svelte-1iv64cl"><!></div>`),at=e(`<!> <!>`,1),et=e(`<!> <!>`,1),ar=e(`<div class="title svelte-v1igmu"><!> <!></div> <!> <!>`,1),or=e(`<!> <!> <!>`,1),sr=e(`<div class="frame svelte-v1igmu"><!></div>`),le=e(`<div><!> <!></div>`);function lr(e,t){ae(t,!0);let n=new on(()=>t.room),r=m(()=>Y.shown),q=m(()=>Y.full),X=m(()=>!!F(q)||n.covers),Z=m(()=>s(F(r))),Q=new U,lr=e=>Q.set(e,(Q.get(e)??0)+1);W(()=>void(Y.covers=!!F(r)&&n.covers)),W(()=>{F(r)&&!Q.has(F(r))&&Q.set(F(r),0)}),o(()=>{let e=f.query.get(`at`);F(q)&&e!==null&&A(()=>Y.tell(F(q),{kind:`open`,at:e}))}),o(()=>{if(!F(q))return;let e=c.name=N(F(q));return()=>A(()=>c.name===e&&(c.name=``))});let st=f.query;o(()=>{f.query!==st&&A(()=>n.covers)&&(Y.docked=void 0),st=f.query});function de(e){Y.inChat||ne(Y.session?ee(Y.session):`/`),n.covers?Y.docked=void 0:Y.open(e)}var $=le();let ei;var ti=l($),ni=e=>{let t=m(()=>F(r));var i=or(),a=b(i),o=e=>{rn(e,{get width(){return n.width},get least(){return 320},get most(){return n.most},get resize(){return n.resize}})};R(a,e=>{F(X)||e(o)});var s=J(a,2);{let e=m(()=>!F(X));tn(s,{get inner(){return F(e)},children:(e,n)=>{var r=ar(),i=b(r),a=l(i),o=e=>{z(e,{get app(){return F(Z)}})};R(a,e=>{F(Z)&&e(o)});var s=J(a,2);E(s,()=>F(X)?`h1`:`h2`,!1,(e,n)=>{G(e,0,`truncate svelte-v1igmu`);var r=P();S(e=>B(r,e),[()=>N(F(t))]),M(n,r)}),D(i);var c=J(i,2);{let e=m(()=>j(`Reload the app\0重新加载应用`));L(c,{get icon(){return T},get label(){return F(e)},onclick:()=>lr(F(t))})}var u=J(c,2),d=e=>{var n=et(),r=b(n),i=e=>{{let n=m(()=>j(`Full size\0全尺寸显示`)),r=m(()=>lt(F(t)));L(e,{get icon(){return an},get label(){return F(n)},get href(){return F(r)}})}};R(r,e=>{F(X)||e(i)});var a=J(r,2);{let e=m(()=>j(`Close the app\0关闭应用`));L(a,{get icon(){return nt},get label(){return F(e)},onclick:()=>Y.docked=void 0})}M(e,n)},f=e=>{{let n=m(()=>j(`Show beside the chat\0在对话旁显示`));L(e,{get icon(){return k},get label(){return F(n)},onclick:()=>de(F(t))})}};R(u,e=>{F(q)?ot.current||e(f,1):e(d)}),M(e,r)},$$slots:{default:!0}})}var c=J(s,2),u=e=>{var t=O(),n=b(t),r=e=>{H(e,{get title(){return w.error}})};R(n,e=>{w.error&&e(r)}),M(e,t)},d=e=>{{let t=e=>{ce(e,{href:`/apps`,children:(e,t)=>{ie();var n=P();S(e=>B(n,e),[()=>j(`Apps\0应用`)]),M(e,n)},$$slots:{default:!0}})},n=m(()=>!F(Z)||F(Z).status===`removed`?j(`There is no such app\0没有这个应用`):F(Z).manifest.page?j(`This app is switched off\0这个应用已停用`):j(`An extension has no page\0扩展没有页面`)),r=m(()=>F(Z)?.problem);H(e,{get icon(){return ln},get title(){return F(n)},get help(){return F(r)},action:t,$$slots:{action:!0}})}},f=m(()=>!F(Z)||!x(F(Z)));R(c,e=>{w.value?F(f)&&e(d,1):e(u)}),M(e,i)};R(ti,e=>{F(r)&&e(ni)});var ri=J(ti,2);C(ri,17,()=>Q,([e,t])=>e,(e,t)=>{let n=d(()=>h(F(t),2)),c=()=>F(n)[0],f=m(()=>s(c()));var p=O(),T=b(p),C=e=>{var t=sr(),d=l(t);g(d,()=>`${F(f).digest} ${F(n)[1]}`,e=>{(function(e,t){ae(t,!0);let n=en(t,er),{id:r,showChat:c,reload:d}=A(()=>({...n})),f=m(()=>dr()?`dark`:`light`),p=A(()=>`/api/apps/${r}/page?theme=${F(f)}&language=${I()}`),h=y(void 0),g=y(void 0),x=y(``),T=y(0),C=y(!1),E=e=>F(g)?.postMessage(e);o(()=>{let e=F(g);return F(C)&&e?.close(),()=>e?.close()}),o(()=>{if(F(T)>1&&_(C,!0),F(T)===0||F(g))return;let e=setTimeout(()=>_(C,!0),5e3);return()=>clearTimeout(e)}),o(()=>{ur.value;let e=getComputedStyle(document.documentElement),t=`/* A theme is a set of tokens and nothing else. Each colour is light-dark(light, dark). */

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
`.match(/--[\w-]+(?=:)/g)??[],n=Object.fromEntries(t.map(t=>[t,e.getPropertyValue(t)]));E({kind:`look`,look:{theme:F(f),language:I(),variables:n}})});let O=m(()=>[s(r)?.revision,cr.returns,F(f),ur.value,I()].join()),k=A(()=>F(O));o(()=>{F(g)&&F(O)!==k&&(k=F(O),E({kind:`change`}))});let ot=m(()=>JSON.stringify(K.stateOf(r)));o(()=>E({kind:`recording`,recording:JSON.parse(F(ot))})),o(()=>{let e=Y.mail.filter(({app:e})=>e===r);if(F(g)&&!F(C)&&e.length!==0){Y.mail=Y.mail.filter(({app:e})=>e!==r);for(let{news:t}of e)E(t)}});var z=at();ue(`message`,u,function({source:e,data:t,ports:[n]}){if(F(h)&&e===F(h).contentWindow&&t===`keel`&&n){if(F(g))return void _(C,!0);(function(e,t,n){let r=function(e,t){let[n,r]=[dn(),dn()],i=()=>N(e),a=()=>Y.shown===e&&!document.hidden&&navigator.userActivation.isActive;function o(e,t,r){n()&&nn(e,{action:{label:t,run:()=>ct(r)}})}let c=(e,t)=>a()?t():o(e,j(`Allow\0允许`),t);return{async call({tool:t,json:n}){let r=s(e)?.manifest.tools?.find(({name:e})=>e===t);if(!r)throw Error(`app.json declares no tool named ${t}.`);let i={path:{id:e,name:t}},{value:a}=await rr(V.POST(`/api/apps/{id}/tools/{name}`,{params:i,body:JSON.parse(n)}));return r.effect!==`read`&&w.refresh(),a},async request({method:t,path:n,body:r}){let i=await cn(sn(e,n),t,r);if(t!==`GET`&&w.refresh(),i.status!==204)return/^application\/json\b/.test(i.headers.get(`Content-Type`)??``)?i.json():i.blob()},draft:({text:e,file:n})=>c(j(`{name} has something to add to your message.\0{name} 想往你的消息里添加内容。`,{name:i()}),async()=>{let r=dt(Y.session);e&&r.change({text:r.value.text.replace(/(.)$/,`$1
`)+e}),n&&r.attach([n],await rr(V.GET(`/api/defaults`))),t.showChat()}),openSession:({id:e})=>c(j(`{name} wants to open a chat.\0{name} 想打开一个对话。`,{name:i()}),()=>ne(e?ee(e):`/`)),download:({file:e})=>c(j(`{name} has a file for you to save.\0{name} 有一个文件供你保存。`,{name:i()}),()=>oe(e,e.name)),card:({title:t,text:n,at:r})=>o([i(),t,n].filter(Boolean).join(` · `),j(`Open\0打开`),()=>Y.open(e,r===void 0?void 0:{kind:`open`,at:r})),async badge({text:t}){t!==(s(e)?.badge??``)&&await V.PATCH(`/api/apps/{id}`,{...ir(e),body:{badge:t}})},record({to:t,seconds:n}){if(!s(e)?.manifest.capabilities?.microphone)throw Error(`record needs capabilities.microphone.`);if(!a())throw Error(`A recording starts only at a click or a key press.`);return sn(e,t),K.start(e,t,n)},stopRecording:()=>K.finish(e),async fault({message:n,stack:i=``}){t.showFault(n);let a=i.includes(n)?i:`${n}
${i}`.trim();r()&&await V.POST(`/api/apps/{id}/log`,{...ir(e),body:{text:a}})}}}(e,n),i=e=>t.postMessage(e);t.onmessage=async({data:e})=>{let{id:t,name:n,args:a}=Object(e);if(typeof t==`number`)try{un(n,a),i({kind:`answer`,id:t,value:await r[n](a)})}catch(e){i({kind:`answer`,id:t,failure:{message:se(e),status:e instanceof rt?e.status:void 0}})}}})(r,n,{showChat:c,showFault:e=>_(x,tt(e))}),_(g,n)}});var U=b(z),W=e=>{{let t=e=>{ce(e,{get onclick(){return d},children:(e,t)=>{ie();var n=P();S(e=>B(n,e),[()=>j(`Reload the app\0重新加载应用`)]),M(e,n)},$$slots:{default:!0}})},n=m(()=>j(`This app’s page is gone\0这个应用的页面不见了`)),r=m(()=>j(`It left its frame, or could not be loaded.\0它跳转到了别处，或者没能加载。`));H(e,{get title(){return F(n)},get help(){return F(r)},action:t,$$slots:{action:!0}})}},lt=e=>{var t=tr();let n;ut(t,e=>_(h,e),()=>F(h)),S(e=>{v(t,`src`,p),v(t,`title`,e),n=re(t,``,n,{opacity:+!!F(g)})},[()=>N(r)]),ue(`load`,t,()=>te(T)),it(t),M(e,t)};R(U,e=>{F(C)?e(W):e(lt,-1)});var tn=J(U,2),G=e=>{var t=nr(),n=l(t);i(n,{tone:`bad`,action:e=>{{let t=m(()=>j(`Dismiss\0关闭提示`));L(e,{small:!0,get icon(){return nt},get label(){return F(t)},onclick:()=>_(x,``)})}},children:(e,t)=>{ie();var n=P();S(()=>B(n,F(x))),M(e,n)},$$slots:{action:!0,default:!0}}),D(t),M(e,t)};R(tn,e=>{F(x)&&e(G)}),M(e,z),a()})(e,{get id(){return c()},showChat:()=>de(c()),reload:()=>lr(c())})}),D(t),S(()=>v(t,`hidden`,c()!==F(r))),M(e,t)},E=m(()=>F(f)&&x(F(f)));R(T,e=>{F(E)&&e(C)}),M(e,p)}),D($),S(e=>{G($,1,p([`stage`,{fills:F(X)}]),`svelte-v1igmu`),v($,`hidden`,!F(r)),v($,`role`,F(X)?`main`:`complementary`),v($,`aria-label`,e),ei=re($,``,ei,{width:F(X)?void 0:`${n.width}px`})},[()=>F(r)&&N(F(r))]),M(e,$),a()}export{lr as default};