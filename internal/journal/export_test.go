package journal

// Decoders has an entry for each type of event.
var Decoders = decoders
