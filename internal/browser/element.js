async function ([method, argument]) {
	const element = this.nodeType === Node.TEXT_NODE ? this.parentElement : this;
	if (!element?.isConnected) throw 'it is no longer on the page. Take a new snapshot';
	if (element.matches(':disabled') && method !== 'scroll') throw 'it is disabled';
	const root = element.getRootNode();

	function announce() {
		for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
	}

	// Unlike contains(), it goes by how things are drawn, through slots and shadow roots.
	function holds(outer, inner) {
		while (inner && inner !== outer) inner = inner.assignedSlot ?? inner.parentNode ?? inner.host;
		return !!inner;
	}

	const methods = {
		async reveal() {
			element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
			// A click goes by what was last drawn. A frame that is out of sight draws nothing.
			await new Promise((done) => (requestAnimationFrame(() => requestAnimationFrame(done)), setTimeout(done, 200)));
			const box = element.getClientRects()[0];
			if (!box) throw 'it is not visible';
			const hit = root.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
			if (!hit) throw 'it is outside the window';
			if (!holds(element, hit) && !holds(hit, element) && hit.closest('label')?.control !== element)
				throw `it is covered by a <${hit.localName}> that says "${hit.textContent.trim().slice(0, 100)}"`;
		},

		// Pages move a box that is ticked out of sight, and draw their own in its label.
		tickIfAway() {
			const box = element.getBoundingClientRect();
			const isAway = !box.width || !box.height || box.right + scrollX <= 0 || box.bottom + scrollY <= 0;
			if (!isAway || !element.matches('[type=checkbox], [type=radio]') || !element.labels?.length) return false;
			element.labels[0].click();
			return true;
		},

		// Returns whether the text has yet to be entered, over what is now selected.
		prepare(text) {
			const isField = element.matches('textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit])');
			if (!isField && !element.isContentEditable) throw 'it takes no text';
			if (element.readOnly) throw 'it is read-only';
			element.focus();
			if (root.activeElement !== element) throw 'it does not keep the focus';
			if (['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range'].includes(element.type)) {
				const before = element.value;
				element.value = text;
				if (element.value !== text) {
					element.value = before;
					throw `it takes a ${element.type} as HTML writes one, such as 2026-01-31, 13:45 or #00aa33, within its limits`;
				}
				announce();
				return false;
			}
			if (isField) element.select();
			else getSelection().selectAllChildren(element);
			return true;
		},

		select(text) {
			if (element.localName !== 'select') throw 'it is no <select>. Click it, and then the option';
			const options = [...element.options].filter((option) => !option.disabled);
			const chosen = text.split('\n').map((wanted) => {
				const option = options.find(({ label }) => label.trim() === wanted) ?? options.find(({ value }) => value === wanted);
				if (!option) throw `it has no option "${wanted}", but only ${JSON.stringify(options.map(({ label }) => label))}`;
				return option;
			});
			for (const option of element.options) option.selected = chosen.includes(option);
			announce();
		},

		focus: () => element.focus(),

		// Moves the nearest thing around it that can, and returns where that has got to.
		scroll(way) {
			const scrolls = (box) => box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY);
			const page = element.ownerDocument.scrollingElement;
			let box = element === page && page.scrollHeight <= page.clientHeight ? root.elementFromPoint(innerWidth / 2, innerHeight / 2) : element;
			while (box && !scrolls(box)) box = box.parentElement;
			box ??= page;
			const step = box.clientHeight * 0.9;
			const top = { up: box.scrollTop - step, down: box.scrollTop + step, top: 0, bottom: box.scrollHeight }[way];
			if (top === undefined) throw 'text must be up, down, top or bottom';
			box.scrollTo({ top, behavior: 'instant' });
			return `Scrolled to ${Math.round(box.scrollTop)} of ${box.scrollHeight - box.clientHeight} pixels.`;
		},
	};
	return methods[method](argument);
}
