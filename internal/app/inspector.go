package app

func addInspector(*parts) {}
