import { accessible, expect, test, upright } from './keel';
import { fill, legs } from './tour';

/** An ordinary run opens each view once, with content only if it needs some. TOUR=whole opens the others with it too, and audits each. */
const whole = process.env.TOUR === 'whole';

// guarantee: first-open-works
for (const part of [0, 1, 2]) {
	// To fill Keel takes seconds, so several legs share one.
	const some = legs.filter((_, index) => index % 3 === part);
	const names = some.map(({ name }) => name).join(', ');
	for (const full of [false, true]) {
		test(`the views of ${names} open after a cold start, ${full ? 'full' : 'empty'}`, async ({ page, keel }) => {
			test.slow();
			if (full) await fill(keel);
			for (const view of some.flatMap(({ views }) => views)) {
				if (view.needsContent ? !full : full && !whole) continue;
				await test.step(view.name, async () => {
					await page.goto('about:blank');
					await keel.kill();
					await keel.start();
					await page.setViewportSize({ width: 1440, height: 900 });
					await page.emulateMedia({ colorScheme: full ? 'dark' : 'light' });
					await view.open(page, keel);
					await expect(page.getByRole('progressbar', { name: 'Loading' })).toHaveCount(0);
					// A plan's controls, which are in a fieldset, have a button of the same name.
					await expect(page.locator('button:not(fieldset *)', { hasText: 'Try again' })).toHaveCount(0);
					if (whole) await accessible(page);
					await page.setViewportSize({ width: 360, height: 740 });
					await upright(page);
				});
			}
		});
	}
}
