#include <dep>
namespace net {

class NET_API Socket {
  Q_OBJECT

public:
  virtual void close() = 0;
};

// a NOTE
template <class T>
const T &Box<T>::get() const {
  return HIT;
}

}
