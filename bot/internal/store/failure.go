package store

import (
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
)

// IsFailure reports whether an error comes from the database, or from the connection to it.
func IsFailure(err error) bool {
	_, fromSQLite := errors.AsType[*sqlite.Error](err)
	_, fromPostgres := errors.AsType[*pgconn.PgError](err)
	_, isUnreachable := errors.AsType[*pgconn.ConnectError](err)
	isCutOff := errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone)
	return fromSQLite || fromPostgres || isUnreachable || isCutOff || errors.Is(err, ErrLeaseLost)
}
