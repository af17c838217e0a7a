package miniapp

// Pause calls a function during which an app's databases do not change, so that their files can be copied. Its calls wait.
func (r *Registry) Pause(id string, during func() error) error {
	a, err := r.place(id)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.tenure == nil {
		return during()
	}
	return a.tenure.BetweenTurns(during)
}
