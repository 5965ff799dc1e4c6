package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// A Tree is the files of one commit. It is safe for concurrent use, and must be closed.
type Tree struct {
	// Commit is the commit's full name.
	Commit string
	// Entries are its files, links and submodules. Folders are implied by their paths.
	Entries []Entry

	objects *objects
}

// An Entry is one file of a Tree.
type Entry struct {
	// Path is from the root, with forward slashes.
	Path string
	// Mode is 0 for a file, fs.ModeSymlink for a link and fs.ModeDir for a submodule.
	Mode fs.FileMode
	// ID names the content, or a submodule's commit.
	ID   string
	Size int64
}

// Open returns the tree of a revision, such as a branch or HEAD~1. Its errors say what to do.
func (r Repo) Open(ctx context.Context, revision string) (*Tree, error) {
	if _, err := r.output(ctx, "rev-parse", "--git-dir"); err != nil {
		if errors.Is(err, ErrNotInstalled) {
			err = fmt.Errorf("%w; install it, or compare two folders", err)
		}
		return nil, fmt.Errorf("cannot read the revision %q: %w", revision, err)
	}
	t := &Tree{objects: &objects{cmd: r.command(ctx, "cat-file", "--batch")}}
	err := t.objects.start()
	if err == nil {
		if err = t.list(ctx, r, revision); err != nil {
			t.Close()
		}
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// commitOf returns the commit that a revision names, or "". The name goes to git on its input, where it cannot be an option.
func (t *Tree) commitOf(revision string) string {
	if revision == "" || strings.ContainsAny(revision, "\r\n\x00") {
		return ""
	}
	id, _, err := t.objects.read(revision, 0)
	if err != nil {
		return ""
	}
	id, _, _ = t.objects.read(id+"^{commit}", 0)
	return id
}

func (t *Tree) list(ctx context.Context, r Repo, revision string) error {
	t.Commit = t.commitOf(revision)
	if t.Commit == "" {
		return t.noSuchRevision(ctx, r, revision)
	}
	out, err := r.output(ctx, "ls-tree", "-r", "-l", "-z", "--full-tree", t.Commit)
	if err != nil {
		return fmt.Errorf("cannot list the files of %q: %w; %s", revision, err, fetchAll)
	}
	for line := range strings.SplitSeq(out, "\x00") {
		facts, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(facts)
		if len(fields) != 4 || !fs.ValidPath(path) {
			continue
		}
		entry := Entry{Path: path, ID: fields[2], Mode: modes[fields[0]]}
		entry.Size, _ = strconv.ParseInt(fields[3], 10, 64) // a submodule has none
		t.Entries = append(t.Entries, entry)
	}
	return nil
}

var modes = map[string]fs.FileMode{"120000": fs.ModeSymlink, "160000": fs.ModeDir}

const fetchAll = "if this is a partial clone, make one without `--filter`, since bpc fetches nothing"

func (t *Tree) noSuchRevision(ctx context.Context, r Repo, revision string) error {
	advice := "name a branch, a tag or a commit, such as main or HEAD~1, and fetch it first if it is another's"
	shallow, _ := r.output(ctx, "rev-parse", "--is-shallow-repository") // the plain advice will do
	switch remote := "origin/" + revision; {
	case t.commitOf(remote) != "":
		advice = fmt.Sprintf("did you mean %q?", remote)
	case strings.Contains(revision, ".."):
		advice = "name one commit and not a range; `git merge-base A B` gives the one where a branch began"
	case strings.TrimSpace(shallow) == "true":
		advice = "this is a shallow clone, so run `git fetch --unshallow`, or in GitHub Actions give actions/checkout `fetch-depth: 0`"
	case t.commitOf("HEAD") == "":
		advice = "nothing has been committed yet"
	}
	return fmt.Errorf("git knows no commit %q here: %s", revision, advice)
}

// Read returns the content of a file or the target of a link. Of one longer than limit it returns limit+1 bytes.
func (t *Tree) Read(entry Entry, limit int) ([]byte, error) {
	_, data, err := t.objects.read(entry.ID, limit)
	if err != nil {
		return nil, errors.New("git does not have its content; " + fetchAll)
	}
	return data, nil
}

// Close ends the git process that serves the tree.
func (t *Tree) Close() {
	t.objects.mu.Lock()
	defer t.objects.mu.Unlock()
	_, _ = t.objects.in.Close(), t.objects.cmd.Wait() // all that was asked has been answered
}

// objects is a running `git cat-file --batch`, which gives content as it is stored, through no filter.
type objects struct {
	mu  sync.Mutex
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (o *objects) start() (err error) {
	if o.in, err = o.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := o.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	o.out = bufio.NewReaderSize(out, 64<<10)
	return o.cmd.Start()
}

// read returns an object's full name and at most limit+1 bytes of it.
func (o *objects) read(name string, limit int) (id string, data []byte, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, err := io.WriteString(o.in, name+"\n"); err != nil {
		return "", nil, err
	}
	header, err := o.out.ReadString('\n')
	if err != nil {
		return "", nil, err
	}
	// A header is "ID TYPE SIZE", or the name and then "missing" or "ambiguous".
	fields := strings.Fields(header)
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if err != nil {
		return "", nil, fs.ErrNotExist
	}
	data = make([]byte, min(size, int64(limit)+1))
	if _, err = io.ReadFull(o.out, data); err == nil {
		_, err = io.CopyN(io.Discard, o.out, size-int64(len(data))+1) // the rest, and a line end
	}
	return fields[0], data, err
}
