/** Returns a name, with a number after it if it is taken. */
export function freeName(wanted: string, taken: (name: string) => unknown) {
	let name = wanted;
	for (let number = 2; taken(name); number++) name = `${wanted}-${number}`;
	return name;
}
