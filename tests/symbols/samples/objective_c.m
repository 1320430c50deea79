#import "dep.h"
#define LIMIT 10

typedef NS_ENUM(NSInteger, State) {
    StateOpen = 0,
    StatePaid
};
typedef void (^Handler)(NSError *error);

static NSString * const CartKey = @"cart";

static int twice(int size) {
    return size * 2;
}

@protocol Sized <NSObject>
- (NSUInteger)size;
@end

@interface Cart () {
    int _count;
}
@property (nonatomic, copy) NSArray<Item *> *items;
@end

@implementation Cart

// a NOTE
- (int)totalWithTax:(int)tax
            rounded:(void (^)(int sum))done
{
    return HIT;
}

@end
