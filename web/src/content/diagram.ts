import mermaid from 'mermaid';
import { svgUrl } from './picture';

export interface Diagram {
	url: string;
	width: number;
}

let drawn = 0;
let queue: Promise<unknown> = Promise.resolve();

/** Draws Mermaid as a picture, from which neither style nor script can reach the page. Its settings are global, so one waits for another. */
export function draw(source: string, dark: boolean): Promise<Diagram> {
	const diagram = queue.then(() => drawNow(source, dark));
	queue = diagram.catch(() => {});
	return diagram;
}

async function drawNow(source: string, dark: boolean): Promise<Diagram> {
	// Mermaid measures in the page, and so would load whatever a node or a style names.
	if (/@\{[^]*(\bimg\b|\\[xu])|^\s*(style|classDef|linkStyle)\b.*url\s*\(/im.test(source))
		throw new Error('It names a picture.');
	const bench = document.body.appendChild(document.createElement('div'));
	bench.style.cssText = 'position: fixed; top: 0; width: 720px; height: 0; contain: strict; visibility: hidden';
	// Fills of its own are chosen for dark words on a light page.
	const painted = /\bfill\s*:/.test(source);
	if (painted) bench.style.colorScheme = 'light';
	const theme = themeOf(bench, dark && !painted);
	try {
		mermaid.initialize({
			startOnLoad: false,
			securityLevel: 'strict',
			suppressErrorRendering: true,
			htmlLabels: false,
			secure: [
				'secure',
				'securityLevel',
				'startOnLoad',
				'suppressErrorRendering',
				'maxTextSize',
				'maxEdges',
				'htmlLabels',
				'themeCSS',
				'themeVariables',
				'fontFamily',
				'dompurifyConfig',
			],
			dompurifyConfig: {
				FORBID_TAGS: ['img', 'image', 'style', 'video', 'audio', 'source'],
				FORBID_ATTR: ['style', 'background', 'src'],
			},
			theme: 'base',
			themeCSS: '.edgeLabel rect { opacity: 1 !important } .section-root:has(circle) text { text-anchor: middle }',
			themeVariables: theme,
		});
		const { svg } = await mermaid.render(`diagram-${++drawn}`, source, bench);
		// Mermaid writes HTML, and a picture must be XML.
		const root = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg');
		if (!root) throw new Error('Nothing was drawn.');
		const { width, height } = root.viewBox.baseVal;
		root.setAttribute('style', `background: ${theme.background}`);
		root.setAttribute('width', String(width));
		root.setAttribute('height', String(height));
		return { url: svgUrl(new XMLSerializer().serializeToString(root)), width };
	} finally {
		bench.remove();
	}
}

function themeOf(probe: HTMLElement, darkMode: boolean) {
	const colour = (token: string) => {
		probe.style.color = `var(--${token})`;
		return getComputedStyle(probe).color;
	};
	const [ink, soft, raised, sunken] = ['ink', 'ink-soft', 'surface-raised', 'surface-sunken'].map(colour);
	const series = [1, 2, 3, 4, 5].map((n) => colour(`chart-${n}`));
	return {
		darkMode,
		fontFamily: getComputedStyle(probe).fontFamily,
		fontSize: getComputedStyle(probe).fontSize,
		background: sunken,
		primaryColor: raised,
		secondaryColor: sunken,
		tertiaryColor: sunken,
		primaryTextColor: ink,
		textColor: ink,
		primaryBorderColor: soft,
		lineColor: soft,
		edgeLabelBackground: sunken,
		noteBkgColor: raised,
		noteTextColor: ink,
		noteBorderColor: soft,
		pieStrokeColor: sunken,
		pieOuterStrokeColor: sunken,
		gitBranchLabel0: raised,
		xyChart: {
			backgroundColor: sunken,
			plotColorPalette: series.map(hex).join(),
			...Object.fromEntries(
				[
					'title',
					'xAxisLabel',
					'xAxisTitle',
					'xAxisTick',
					'xAxisLine',
					'yAxisLabel',
					'yAxisTitle',
					'yAxisTick',
					'yAxisLine',
				].map((part) => [`${part}Color`, soft]),
			),
		},
		...Object.fromEntries(
			Array.from({ length: 12 }, (_, i) => [
				[`pie${i + 1}`, series[i % 5]],
				[`git${i}`, series[i % 5]],
			]).flat(),
		),
	};
}

/** A chart's palette is cut at its commas. */
const hex = (rgb: string) =>
	`#${rgb
		.match(/\d+/g)
		?.map((part) => Number(part).toString(16).padStart(2, '0'))
		.join('')}`;
