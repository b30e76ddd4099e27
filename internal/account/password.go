package account

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"

	"github.com/skillvet/skillvet/internal/api/fault"
)

// MinPassword is the least number of characters in a password.
const MinPassword = 12

const maxPassword = 256

// costFormat is the parameter field of a PHC string.
const costFormat = "m=%d,t=%d,p=%d"

type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

// Each hash records its cost, so raising this leaves old passwords valid.
var currentCost = cost{memoryKiB: 19 << 10, passes: 2, lanes: 1}

// hashSlots bounds the memory that simultaneous sign-ins take.
var hashSlots = make(chan struct{}, 4)

// decoyHash is checked for an unknown account, so that timing does not reveal which accounts exist.
var decoyHash = sync.OnceValue(func() string { return encodePassword(rand.Text()) })

func (c cost) derive(password, salt string) string {
	hashSlots <- struct{}{}
	defer func() { <-hashSlots }()
	return base64.RawStdEncoding.EncodeToString(argon2.IDKey([]byte(password), []byte(salt), c.passes, c.memoryKiB, c.lanes, 32))
}

func hashPassword(password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < MinPassword || n > maxPassword {
		return "", fault.New(fault.Invalid, "bad_password", "A password has %d to %d characters.", MinPassword, maxPassword)
	}
	return encodePassword(password), nil
}

func encodePassword(password string) string {
	c, salt := currentCost, rand.Text()
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, c.memoryKiB, c.passes, c.lanes,
		base64.RawStdEncoding.EncodeToString([]byte(salt)), c.derive(password, salt))
}

// passwordMatches is false for an account without a password.
func passwordMatches(hash *string, password string) bool {
	if hash == nil {
		passwordMatches(new(decoyHash()), password)
		return false
	}
	fields := strings.Split(*hash, "$")
	if len(fields) != 6 || fields[1] != "argon2id" {
		return false
	}
	var c cost
	if _, err := fmt.Sscanf(fields[3], costFormat, &c.memoryKiB, &c.passes, &c.lanes); err != nil {
		return false
	}
	salt, err := base64.RawStdEncoding.DecodeString(fields[4])
	return err == nil && subtle.ConstantTimeCompare([]byte(c.derive(password, string(salt))), []byte(fields[5])) == 1
}
