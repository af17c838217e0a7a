package app

func addMCP(*parts) {}
