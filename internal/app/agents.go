package app

func addAgents(*parts) {}
