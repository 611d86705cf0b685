package opens

import (
	"encoding/binary"
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

func during(paths []string, work func()) ([]string, error) {
	queue, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		work()
		return nil, fmt.Errorf("inotify: %w", err)
	}
	defer func() { _ = unix.Close(queue) }() // nothing was written

	watched := map[uint32]string{}
	for _, path := range paths {
		if id, addErr := unix.InotifyAddWatch(queue, path, unix.IN_OPEN); addErr == nil {
			watched[uint32(id)] = path
		} else if !errors.Is(addErr, unix.ENOENT) {
			err = fmt.Errorf("inotify: %s: %w", path, addErr)
		}
	}
	work()
	opened, readErr := readEvents(queue, watched)
	return opened, errors.Join(err, readErr)
}

func readEvents(queue int, watched map[uint32]string) (opened []string, err error) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := unix.Read(queue, buffer)
		if errors.Is(err, unix.EAGAIN) {
			return opened, nil
		} else if err != nil {
			return opened, fmt.Errorf("inotify: %w", err)
		}
		// An event is a watch, a mask, a cookie, and the length of the name that follows. It has a name if it is about an entry of a folder.
		for events := buffer[:n]; len(events) > 0; {
			id, mask, nameLength := binary.NativeEndian.Uint32(events), binary.NativeEndian.Uint32(events[4:]), binary.NativeEndian.Uint32(events[12:])
			if mask&unix.IN_Q_OVERFLOW != 0 {
				return opened, errors.New("inotify: too many events")
			} else if mask&unix.IN_OPEN != 0 && nameLength == 0 {
				opened = append(opened, watched[id])
			}
			events = events[unix.SizeofInotifyEvent+nameLength:]
		}
	}
}
