import java.util.Iterator;
import java.util.NoSuchElementException;

// A generic search tree with an iterator of its own.
public class SearchTree<T extends Comparable<T>> implements Iterable<T> {
    private class Node {
        T value;
        Node left, right, below;
    }

    private Node root;

    private Node insert(Node node, T value) {
        if (node == null) (node = new Node()).value = value;
        else if (value.compareTo(node.value) < 0) node.left = insert(node.left, value);
        else node.right = insert(node.right, value);
        return node;
    }

    public Iterator<T> iterator() {
        return new Iterator<>() {
            Node top, pending = root;

            public boolean hasNext() {
                return top != null || pending != null;
            }

            public T next() {
                if (!hasNext()) throw new NoSuchElementException("exhausted");
                for (; pending != null; pending = pending.left) {
                    pending.below = top;
                    top = pending;
                }
                Node node = top;
                top = node.below;
                pending = node.right;
                return node.value;
            }
        };
    }

    public static void main(String[] args) {
        SearchTree<Integer> tree = new SearchTree<>();
        for (int i = 1; i < 12; i++) tree.root = tree.insert(tree.root, i * 37 % 23);
        for (int value : tree) System.out.print(value + " ");
        try {
            new SearchTree<String>().iterator().next();
        } catch (NoSuchElementException e) {
            System.out.println(e);
        }
    }
}
