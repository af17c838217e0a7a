package home

// TokenFile returns the path of the token that Keel made, if it has made one.
func (d Dir) TokenFile() string { return d.path("token") }
