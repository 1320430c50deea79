import 'package:dep/x.dart';

const maxItems = 10, minItems = 1;
var counter = 0;
typedef Price = int Function(String sku);
typedef void Callback(int code);

enum Color { red, green }

mixin Loggable {
  void log(String text) {}
}

extension Shout on String {
  String get loud => toUpperCase();
}

int get total => 1;

Future<void> main() async {
  final local = 1;
}

/// A NOTE.
abstract class Cart extends Base with Loggable {
  static const limit = 3;
  final List<int> items;

  Cart(this.items);
  Cart.empty() : items = [] {
    print(1);
  }
  factory Cart.parse(String text) => Cart.empty();
  const factory Cart.other() = Other;

  void clear();
  set size(int value) {}
  bool operator ==(Object other) => true;

  @override
  int sum(int tax) {
    return HIT;
  }
}
