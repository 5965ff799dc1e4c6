package syntax

// ChildrenOf is n.Children for a value that may be absent.
func ChildrenOf(n *Node) []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// ItemTexts returns the text of each item of a list, which may be nil.
func ItemTexts(list *Node) (texts []string) {
	for _, item := range ChildrenOf(list) {
		texts = append(texts, item.Text)
	}
	return texts
}

// OneOrMany returns the items of a list, or any other value alone.
func OneOrMany(n *Node) []*Node {
	if n.Kind == Array {
		return n.Children
	}
	return []*Node{n}
}

// Unset reports whether n is absent or null. A YAML key is null when its entries are commented out.
func Unset(n *Node) bool { return n == nil || n.Kind == Null }

// ReadsAsObject reports whether n is an object or an empty list, which is what Lua's `{}` becomes.
func ReadsAsObject(n *Node) bool {
	return n.Is(Object) || n.Is(Array) && len(n.Children) == 0
}

// NewContainer returns a list or an object that holds children, and has no place.
func NewContainer(kind Kind, children ...*Node) *Node {
	n := &Node{Kind: kind}
	Adopt(n, children)
	return n
}

// Keyed gives n the key that it is to have in an object, and returns n.
func Keyed(key string, n *Node) *Node {
	n.Key = key
	return n
}
