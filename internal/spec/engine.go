package spec

// FilterLinear and FilterNearest are the values of EngineOptions.Filter.
const FilterLinear = "linear"

// EngineOptions holds the settings that only manifests express.
type EngineOptions struct {
	Filter string // "nearest" or "linear"; empty leaves it to each format
	Wrap   string // "x", "y" or "xy"; empty when pages do not repeat
}
