const areas = import.meta.glob<Record<string, string>>('./zh/*.json', { eager: true, import: 'default' });

export default Object.assign({}, ...Object.values(areas)) as Record<string, string>;
