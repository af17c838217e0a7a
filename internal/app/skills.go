package app

func addSkills(*parts) {}
