@interface Cart : NSObject
@property (readonly) int size;
- (void)clear;
@end
