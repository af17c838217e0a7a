import{$n as lt,$r as Y,Ai as ce,An as ln,Br as i,Ci as a,Ct as o,Di as s,Dn as c,Dr as l,Ei as u,En as d,Fi as f,Hr as p,Ii as m,Ir as h,Jn as ee,Nr as te,Oi as g,Ot as ne,Pr as _,Qn as re,Ri as v,Rr as y,Si as b,Ti as x,Ui as S,Vr as C,X as ie,Xn as w,Xr as T,_i as E,_n as ae,_t as D,an as O,ar,bn as k,ci as se,cn,di as A,dn as j,dr as M,ei as N,fn as le,gn as ue,gr as de,hn as et,ht as P,ii as F,ji as I,jn as L,k as tt,ki as nt,kn as rt,li as R,lr as z,oi as it,or,ot as B,pr as V,qn as ot,rr,t as ct,ti as e,vi as H,w as ut,wn as U,xi as dt,xn as W,yi as G,yn as K,yr as en,zi as q}from"./index-Bzc5zvDA.js";import{n as tn,r as nn,t as rn}from"./width.svelte-DWl3xnQR.js";import{a as an,i as on,t as sn}from"./recorder.svelte-BvJRcEir.js";var J=1<<20,t=16*J,n=e=>({wants:`a string of up to ${e} characters`,passes:t=>typeof t==`string`&&t.length<=e}),r=e=>({wants:`a string like ${e.source}`,passes:t=>typeof t==`string`&&e.test(t)}),X=(e,t)=>({wants:`a ${e.name} of up to ${t/J} MB`,passes:n=>n instanceof e&&n.size<=t}),Z=({wants:e,passes:t})=>({wants:e,passes:e=>e===void 0||t(e)}),Q={call:{tool:n(32),json:n(t)},request:{method:r(/^(GET|POST|PUT|PATCH|DELETE)$/),path:n(8e3),body:Z(X(Blob,t))},draft:{text:Z(n(2e5)),file:Z(X(File,256*J))},openSession:{id:Z(r(/^\w{1,64}$/))},card:{title:n(200),text:Z(n(1e3)),at:Z(n(1e3))},badge:{text:n(64)},download:{file:X(File,1024*J)},record:{to:n(1e3),seconds:{wants:`from 1 to 300`,passes:e=>typeof e==`number`&&e>=1&&e<=300}},stopRecording:{},fault:{message:n(1e3),stack:Z(n(2e3))}};function un(e,t){if(typeof e!=`string`||!Object.hasOwn(Q,e))throw Error(`Keel has no such function.`);for(let[n,{wants:r,passes:i}]of Object.entries(Q[e]))if(!i(Object(t)[n]))throw Error(`${e}: ${n} must be ${r}.`)}function dn(){let e=[];return()=>(e=e.filter(e=>e>Date.now()-1e4),e.length<5&&e.push(Date.now())>0)}var er=new Set([`$$slots`,`$$events`,`$$legacy`]),tr=e(`<iframe sandbox="allow-scripts allow-forms allow-modals" class="svelte-1iv64cl"></iframe>`),nr=e(`<div class="fault svelte-1iv64cl"><!></div>`),st=e(`<!> <!>`,1),ir=e(`<!> <!>`,1),oe=e(`<div class="title svelte-v1igmu"><!> <!></div> <!> <!>`,1),at=e(`<!> <!> <!>`,1),sr=e(`<div class="frame svelte-v1igmu"><!></div>`),cr=e(`<div><!> <!></div>`);function lr(e,t){m(t,!0);let n=new rn(()=>t.room),r=I(()=>d.shown),J=I(()=>d.full),X=I(()=>!!R(J)||n.covers),Z=I(()=>K(R(r))),Q=new V,lr=e=>Q.set(e,(Q.get(e)??0)+1);G(()=>void(d.covers=!!R(r)&&n.covers)),G(()=>{R(r)&&!Q.has(R(r))&&Q.set(R(r),0)}),H(()=>{let e=L.query.get(`at`);R(J)&&e!==null&&A(()=>d.tell(R(J),{kind:`open`,at:e}))}),H(()=>{if(!R(J))return;let e=D.name=c(R(J));return()=>A(()=>D.name===e&&(D.name=``))});let ur=L.query;H(()=>{L.query!==ur&&A(()=>n.covers)&&(d.docked=void 0),ur=L.query});function dr(e){d.inChat||ln(d.session?rt(d.session):`/`),n.covers?d.docked=void 0:d.open(e)}var $=cr();let ei;var ti=b($),ni=e=>{let t=I(()=>R(r));var i=at(),o=a(i),s=e=>{tn(e,{get width(){return n.width},get least(){return 320},get most(){return n.most},get resize(){return n.resize}})};p(o,e=>{R(X)||e(s)});var l=x(o,2);{let e=I(()=>!R(X));P(l,{get inner(){return R(e)},children:(e,n)=>{var r=oe(),i=a(r),o=b(i),s=e=>{ct(e,{get app(){return R(Z)}})};p(o,e=>{R(Z)&&e(s)});var l=x(o,2);h(l,()=>R(X)?`h1`:`h2`,!1,(e,n)=>{_(e,0,`truncate svelte-v1igmu`);var r=F();E(e=>T(r,e),[()=>c(R(t))]),Y(n,r)}),q(i);var u=x(i,2);{let e=I(()=>M(`Reload the app\0重新加载应用`));j(u,{get icon(){return ut},get label(){return R(e)},onclick:()=>lr(R(t))})}var f=x(u,2),m=e=>{var n=ir(),r=a(n),i=e=>{{let n=I(()=>M(`Full size\0全尺寸显示`)),r=I(()=>k(R(t)));j(e,{get icon(){return nn},get label(){return R(n)},get href(){return R(r)}})}};p(r,e=>{R(X)||e(i)});var o=x(r,2);{let e=I(()=>M(`Close the app\0关闭应用`));j(o,{get icon(){return le},get label(){return R(e)},onclick:()=>d.docked=void 0})}Y(e,n)},ee=e=>{{let n=I(()=>M(`Show beside the chat\0在对话旁显示`));j(e,{get icon(){return B},get label(){return R(n)},onclick:()=>dr(R(t))})}};p(f,e=>{R(J)?O.current||e(ee,1):e(m)}),Y(e,r)},$$slots:{default:!0}})}var u=x(l,2),f=e=>{var t=N(),n=a(t),r=e=>{cn(e,{get title(){return W.error}})};p(n,e=>{W.error&&e(r)}),Y(e,t)},m=e=>{{let t=e=>{et(e,{href:`/apps`,children:(e,t)=>{v();var n=F();E(e=>T(n,e),[()=>M(`Apps\0应用`)]),Y(e,n)},$$slots:{default:!0}})},n=I(()=>!R(Z)||R(Z).status===`removed`?M(`There is no such app\0没有这个应用`):R(Z).manifest.page?M(`This app is switched off\0这个应用已停用`):M(`An extension has no page\0扩展没有页面`)),r=I(()=>R(Z)?.problem);cn(e,{get icon(){return tt},get title(){return R(n)},get help(){return R(r)},action:t,$$slots:{action:!0}})}},ee=I(()=>!R(Z)||!U(R(Z)));p(u,e=>{W.value?R(ee)&&e(m,1):e(f)}),Y(e,i)};p(ti,e=>{R(r)&&e(ni)});var ri=x(ti,2);y(ri,17,()=>Q,([e,t])=>e,(e,t)=>{let n=ce(()=>S(R(t),2)),i=()=>R(n)[0],h=I(()=>K(i()));var _=N(),y=a(_),D=e=>{var t=sr(),_=b(t);C(_,()=>`${R(h).digest} ${R(n)[1]}`,e=>{(function(e,t){m(t,!0);let n=de(t,er),{id:r,showChat:i,reload:h}=A(()=>({...n})),_=I(()=>or()?`dark`:`light`),y=A(()=>`/api/apps/${r}/page?theme=${R(_)}&language=${z()}`),S=g(void 0),C=g(void 0),D=g(``),O=g(0),k=g(!1),N=e=>R(C)?.postMessage(e);H(()=>{let e=R(C);return R(k)&&e?.close(),()=>e?.close()}),H(()=>{if(R(O)>1&&s(k,!0),R(O)===0||R(C))return;let e=setTimeout(()=>s(k,!0),5e3);return()=>clearTimeout(e)}),H(()=>{ar.value;let e=getComputedStyle(document.documentElement),t=`/* A theme is a set of tokens and nothing else. Each colour is light-dark(light, dark). */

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
`.match(/--[\w-]+(?=:)/g)??[],n=Object.fromEntries(t.map(t=>[t,e.getPropertyValue(t)]));N({kind:`look`,look:{theme:R(_),language:z(),variables:n}})});let P=I(()=>[K(r)?.revision,rr.returns,R(_),ar.value,z()].join()),L=A(()=>R(P));H(()=>{R(C)&&R(P)!==L&&(L=R(P),N({kind:`change`}))});let tt=I(()=>JSON.stringify(sn.stateOf(r)));H(()=>N({kind:`recording`,recording:JSON.parse(R(tt))})),H(()=>{let e=d.mail.filter(({app:e})=>e===r);if(R(C)&&!R(k)&&e.length!==0){d.mail=d.mail.filter(({app:e})=>e!==r);for(let{news:t}of e)N(t)}});var B=st();it(`message`,dt,function({source:e,data:t,ports:[n]}){if(R(S)&&e===R(S).contentWindow&&t===`keel`&&n){if(R(C))return void s(k,!0);(function(e,t,n){let r=function(e,t){let[n,r]=[dn(),dn()],i=()=>c(e),a=()=>d.shown===e&&!document.hidden&&navigator.userActivation.isActive;function s(e,t,r){n()&&ae(e,{action:{label:t,run:()=>ue(r)}})}let l=(e,t)=>a()?t():s(e,M(`Allow\0允许`),t);return{async call({tool:t,json:n}){let r=K(e)?.manifest.tools?.find(({name:e})=>e===t);if(!r)throw Error(`app.json declares no tool named ${t}.`);let i={path:{id:e,name:t}},{value:a}=await re(w.POST(`/api/apps/{id}/tools/{name}`,{params:i,body:JSON.parse(n)}));return r.effect!==`read`&&W.refresh(),a},async request({method:t,path:n,body:r}){let i=await on(an(e,n),t,r);if(t!==`GET`&&W.refresh(),i.status!==204)return/^application\/json\b/.test(i.headers.get(`Content-Type`)??``)?i.json():i.blob()},draft:({text:e,file:n})=>l(M(`{name} has something to add to your message.\0{name} 想往你的消息里添加内容。`,{name:i()}),async()=>{let r=o(d.session);e&&r.change({text:r.value.text.replace(/(.)$/,`$1
`)+e}),n&&r.attach([n],await re(w.GET(`/api/defaults`))),t.showChat()}),openSession:({id:e})=>l(M(`{name} wants to open a chat.\0{name} 想打开一个对话。`,{name:i()}),()=>ln(e?rt(e):`/`)),download:({file:e})=>l(M(`{name} has a file for you to save.\0{name} 有一个文件供你保存。`,{name:i()}),()=>ie(e,e.name)),card:({title:t,text:n,at:r})=>s([i(),t,n].filter(Boolean).join(` · `),M(`Open\0打开`),()=>d.open(e,r===void 0?void 0:{kind:`open`,at:r})),async badge({text:t}){t!==(K(e)?.badge??``)&&await w.PATCH(`/api/apps/{id}`,{...lt(e),body:{badge:t}})},record({to:t,seconds:n}){if(!K(e)?.manifest.capabilities?.microphone)throw Error(`record needs capabilities.microphone.`);if(!a())throw Error(`A recording starts only at a click or a key press.`);return an(e,t),sn.start(e,t,n)},stopRecording:()=>sn.finish(e),async fault({message:n,stack:i=``}){t.showFault(n);let a=i.includes(n)?i:`${n}
${i}`.trim();r()&&await w.POST(`/api/apps/{id}/log`,{...lt(e),body:{text:a}})}}}(e,n),i=e=>t.postMessage(e);t.onmessage=async({data:e})=>{let{id:t,name:n,args:a}=Object(e);if(typeof t==`number`)try{un(n,a),i({kind:`answer`,id:t,value:await r[n](a)})}catch(e){i({kind:`answer`,id:t,failure:{message:ot(e),status:e instanceof ee?e.status:void 0}})}}})(r,n,{showChat:i,showFault:e=>s(D,u(e))}),s(C,n)}});var V=a(B),ct=e=>{{let t=e=>{et(e,{get onclick(){return h},children:(e,t)=>{v();var n=F();E(e=>T(n,e),[()=>M(`Reload the app\0重新加载应用`)]),Y(e,n)},$$slots:{default:!0}})},n=I(()=>M(`This app’s page is gone\0这个应用的页面不见了`)),r=I(()=>M(`It left its frame, or could not be loaded.\0它跳转到了别处，或者没能加载。`));cn(e,{get title(){return R(n)},get help(){return R(r)},action:t,$$slots:{action:!0}})}},ut=e=>{var t=tr();let n;en(t,e=>s(S,e),()=>R(S)),E(e=>{l(t,`src`,y),l(t,`title`,e),n=te(t,``,n,{opacity:+!!R(C)})},[()=>c(r)]),it(`load`,t,()=>nt(O)),se(t),Y(e,t)};p(V,e=>{R(k)?e(ct):e(ut,-1)});var U=x(V,2),G=e=>{var t=nr(),n=b(t);ne(n,{tone:`bad`,action:e=>{{let t=I(()=>M(`Dismiss\0关闭提示`));j(e,{small:!0,get icon(){return le},get label(){return R(t)},onclick:()=>s(D,``)})}},children:(e,t)=>{v();var n=F();E(()=>T(n,R(D))),Y(e,n)},$$slots:{action:!0,default:!0}}),q(t),Y(e,t)};p(U,e=>{R(D)&&e(G)}),Y(e,B),f()})(e,{get id(){return i()},showChat:()=>dr(i()),reload:()=>lr(i())})}),q(t),E(()=>l(t,`hidden`,i()!==R(r))),Y(e,t)},O=I(()=>R(h)&&U(R(h)));p(y,e=>{R(O)&&e(D)}),Y(e,_)}),q($),E(e=>{_($,1,i([`stage`,{fills:R(X)}]),`svelte-v1igmu`),l($,`hidden`,!R(r)),l($,`role`,R(X)?`main`:`complementary`),l($,`aria-label`,e),ei=te($,``,ei,{width:R(X)?void 0:`${n.width}px`})},[()=>R(r)&&c(R(r))]),Y(e,$),f()}export{lr as default};