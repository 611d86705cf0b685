package build

import (
	"os"
	"strconv"
	"time"
)

// An identity changes when a file or folder does, and costs less than reading it. That of a missing one is zero.
type identity struct {
	// changed is the time of the last change of any kind. Unlike modified, no program can set it back.
	size, modified, changed int64
	// serial tells apart files that were written in one tick of the clock, for when a link is pointed at another.
	serial int64
}

func identityOf(path string) identity {
	info, err := os.Stat(path)
	if err != nil {
		return identity{}
	}
	changed, serial := marksOf(path, info)
	return identity{info.Size(), info.ModTime().UnixNano(), changed, serial}
}

func (i identity) append(text []byte) []byte {
	for _, number := range []int64{i.size, i.modified, i.changed, i.serial} {
		text = strconv.AppendInt(append(text, ' '), number, 16)
	}
	return text
}

func (i identity) String() string { return string(i.append(nil)) }

// changedBy returns the latest moment that the last change can have had. Some file systems date to two seconds.
func (i identity) changedBy() time.Time {
	if i.changed%int64(time.Second) == 0 {
		return time.Unix(0, i.changed).Add(2 * time.Second)
	}
	return time.Unix(0, i.changed)
}
