package reconcile

import (
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pointbot/bot/internal/stored"
	"pointbot/estimator/points"
)

// filled returns a value in which no field is zero, at any depth.
func filled[T any](t *testing.T) T {
	var value T
	fill(t, reflect.ValueOf(&value).Elem())
	return value
}

func fill(t *testing.T, v reflect.Value) {
	switch value := v.Addr().Interface().(type) {
	case *time.Time:
		*value = time.Unix(1e9, 0)
		return
	case *points.Scale:
		if err := value.UnmarshalText([]byte("t-shirt")); err != nil {
			t.Fatal(err)
		}
		return
	case *points.Chances:
		if err := value.UnmarshalJSON([]byte(`{"1": 0.25, "2": 0.75}`)); err != nil {
			t.Fatal(err)
		}
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), reflect.Zero(v.Type().Elem()))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString("text")
	default:
		v.Set(reflect.ValueOf(3).Convert(v.Type()))
	}
}

func TestNoStoredFieldIsLostInAConversion(t *testing.T) {
	state := filled[stored.State](t)
	estimates := filled[stored.Estimates](t)
	command := filled[stored.Command](t)
	figures := filled[*stored.Figures](t)
	everything := cmp.Exporter(func(reflect.Type) bool { return true })
	for name, diff := range map[string]string{
		"state":     cmp.Diff(state, loadState(state, Estimates{}).stored(), everything),
		"estimates": cmp.Diff(estimates, LoadEstimates(estimates).Stored(), everything),
		"command":   cmp.Diff(command, LoadCommand(command, Ran).Stored(), everything),
		"figures":   cmp.Diff(figures, figuresOf(estimateFrom(figures)), everything),
	} {
		if diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
