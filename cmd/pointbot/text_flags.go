package main

import (
	"encoding"
	"errors"
	"reflect"

	"github.com/alecthomas/kong"
)

// textFlag is a pointer to a flag's type that reads its own value.
type textFlag[T any] interface {
	*T
	encoding.TextUnmarshaler
}

// takesAnyText gives a type of flag the next argument, even if that starts with a hyphen, as in "--points -5". The
// type's own error says what is wrong with it, where kong would say only "expected value value".
func takesAnyText[T any, P textFlag[T]]() kong.Option {
	decode := func(call *kong.DecodeContext, target reflect.Value) error {
		argument := call.Scan.Pop()
		if argument.IsEOL() {
			return errors.New("the value is missing")
		}
		var value T
		if err := P(&value).UnmarshalText([]byte(argument.String())); err != nil {
			return err
		}
		target.Set(reflect.ValueOf(value))
		return nil
	}
	return kong.TypeMapper(reflect.TypeFor[T](), kong.MapperFunc(decode))
}
