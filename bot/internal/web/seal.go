package web

// This file encrypts values so that only requests of the same session can read them. The key comes from the session's
// cookie, of which the database holds only a hash.

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"

	"github.com/labstack/echo/v4"
)

// sealer is the secret from which the keys are derived: a session's cookie, or the admin token.
type sealer string

// sealerOf returns the sealer of a request that requireViewer has let through. Such a request has either a session, or
// the admin token as a bearer token.
func (g gate) sealerOf(c echo.Context) sealer {
	return sealer(cmp.Or(cookieValue(c, sessionCookie), g.AdminToken))
}

// cipher returns the cipher for the value with an id, so that one value cannot be passed off as another.
func (s sealer) cipher(id string) (cipher.AEAD, error) {
	const keyBytes = 32
	key, err := hkdf.Key(sha256.New, []byte(s), nil, "pointbot seal "+id, keyBytes)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// seal returns a value as encrypted text, which is fit for a cookie.
func seal[T any](s sealer, id string, value T) (string, error) {
	aead, err := s.cipher(id)
	if err != nil {
		return "", err
	}
	plain, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return base64.RawURLEncoding.EncodeToString(aead.Seal(nil, nil, plain, nil)), nil
}

// unseal is the reverse of seal. It fails if the text was changed, or comes from another session or another id.
func unseal[T any](s sealer, id, sealed string) (T, error) {
	var value T
	aead, err := s.cipher(id)
	if err != nil {
		return value, err
	}
	encrypted, err := base64.RawURLEncoding.DecodeString(sealed)
	if err != nil {
		return value, err
	}
	plain, err := aead.Open(nil, nil, encrypted, nil)
	if err != nil {
		return value, err
	}
	err = json.Unmarshal(plain, &value)
	return value, err
}
