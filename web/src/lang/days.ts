/** Days are written 2031-05-17, as a date field has them, and are the browser's own. */

export const dayOf = (time: number) => new Date(time).toLocaleDateString('sv');

/** The moment at which a day begins, or one so many days later. It is empty for what is no day. */
export function startOf(day: string, later = 0) {
	const start = new Date(`${day}T00:00`);
	start.setDate(start.getDate() + later);
	return Number.isNaN(start.getTime()) ? '' : start.toISOString();
}
