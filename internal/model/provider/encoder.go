package provider

import (
	"encoding/json"

	"keel/internal/model"
	"keel/internal/model/wire"
)

// An encoder is the part of a client that needs no settings once it is made.
type encoder struct {
	wire.Encoder
	recipe []byte
}

func newEncoder(target wire.Target, readImage func(hash string) ([]byte, error)) encoder {
	recipe, _ := json.Marshal(target) // It holds only plain values.
	return encoder{wire.Encoder{Protocol: apiFor(target.API, target.Model).protocol, Target: target, ReadImage: readImage}, recipe}
}

// FromRecipe returns the encoder that had a recipe.
func FromRecipe(recipe []byte, readImage func(hash string) ([]byte, error)) (model.Encoder, error) {
	var target wire.Target
	err := json.Unmarshal(recipe, &target)
	return new(newEncoder(target, readImage)), err
}

// Name implements [model.Encoder].
func (e *encoder) Name() string { return e.Target.Origin }

// Recipe implements [model.Encoder].
func (e *encoder) Recipe() []byte { return e.recipe }
