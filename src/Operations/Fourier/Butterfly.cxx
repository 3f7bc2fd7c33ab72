/*=========================================================================
 *
 *  Copyright NumFOCUS
 *
 *  Licensed under the Apache License, Version 2.0 (the "License");
 *  you may not use this file except in compliance with the License.
 *  You may obtain a copy of the License at
 *
 *         https://www.apache.org/licenses/LICENSE-2.0.txt
 *
 *  Unless required by applicable law or agreed to in writing, software
 *  distributed under the License is distributed on an "AS IS" BASIS,
 *  WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
 *  See the License for the specific language governing permissions and
 *  limitations under the License.
 *
 *=========================================================================*/
#include "Operations/Fourier/Butterfly.h"

#include "Runtime/Error.h"
#include "itkMath.h"

#include <locale>
#include <map>
#include <mutex>
#include <numeric>
#include <vector>

namespace itk::accel
{
namespace
{
/** Writes the statements of a transform. Values are named by expressions. */
class ButterflyWriter
{
public:
  using Values = std::vector<std::string>;

  std::string
  Write(int radix)
  {
    Values inputs;
    for (int i = 0; i < radix; ++i)
    {
      inputs.push_back(this->Let("v[", i, ']'));
    }
    const Values outputs = this->Transform(inputs);
    for (int i = 0; i < radix; ++i)
    {
      m_Code += Text("v[", i, "]=", outputs[i], ';');
    }
    return '{' + m_Code + '}';
  }

private:
  template <typename... TParts>
  std::string
  Let(const TParts &... expression)
  {
    std::string name = Text('t', m_Names++);
    m_Code += Text("const Complex ", name, '=', expression..., ';');
    return name;
  }

  static std::string
  Literal(double value)
  {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::hexfloat << static_cast<float>(value) << 'F';
    return text.str();
  }

  /** Multiplies by exp(-2 pi i turns / length). */
  std::string
  Rotate(std::string value, int turns, int length)
  {
    if (4 * turns % length != 0)
    {
      const double angle = -Math::twopi * turns / length;
      return this->Let(
        "Multiply(", value, ",MakeComplex(", Literal(std::cos(angle)), ',', Literal(std::sin(angle)), "))");
    }
    for (int quarter = 0; quarter < 4 * turns / length; ++quarter)
    {
      value = this->Let("TimesMinusI(", value, ')');
    }
    return value;
  }

  /** Points j and length - j share a cosine and a sine, as do their results, which saves three quarters of the work. */
  Values
  TransformOddPrime(const Values & x)
  {
    const int length = static_cast<int>(x.size());
    Values    sums(x.size());
    Values    differences(x.size());
    Values    y(x.size(), x[0]);
    for (int j = 1; 2 * j < length; ++j)
    {
      sums[j] = this->Let("Add(", x[j], ',', x[length - j], ')');
      differences[j] = this->Let("TimesMinusI(Subtract(", x[j], ',', x[length - j], "))");
      y[0] = this->Let("Add(", y[0], ',', sums[j], ')');
    }
    for (int k = 1; 2 * k < length; ++k)
    {
      std::string even = x[0];
      std::string odd;
      for (int j = 1; 2 * j < length; ++j)
      {
        const double      angle = Math::twopi * j * k / length;
        const std::string sine = Literal(std::sin(angle));
        even = this->Let("ScaleAdd(", Literal(std::cos(angle)), ',', sums[j], ',', even, ')');
        odd = j == 1 ? this->Let("Scale(", sine, ',', differences[j], ')')
                     : this->Let("ScaleAdd(", sine, ',', differences[j], ',', odd, ')');
      }
      y[k] = this->Let("Add(", even, ',', odd, ')');
      y[length - k] = this->Let("Subtract(", even, ',', odd, ')');
    }
    return y;
  }

  /** A factor that is prime to the rest if there is one, since that needs no rotations. 1 for a prime. */
  static int
  ChooseFactor(int length)
  {
    int best = 1;
    for (int factor = 2; factor * factor <= length; ++factor)
    {
      if (length % factor == 0 && std::gcd(factor, length / factor) == 1)
      {
        return factor;
      }
      best = length % factor == 0 ? factor : best;
    }
    return best;
  }

  Values
  Transform(const Values & x) // NOLINT(misc-no-recursion)
  {
    const int length = static_cast<int>(x.size());
    if (length == 2)
    {
      return { this->Let("Add(", x[0], ',', x[1], ')'), this->Let("Subtract(", x[0], ',', x[1], ')') };
    }
    const int rows = ChooseFactor(length);
    if (rows == 1)
    {
      return this->TransformOddPrime(x);
    }

    // Good and Thomas's indices for coprime factors, and otherwise Cooley and Tukey's.
    const int           columns = length / rows;
    const bool          areCoprime = std::gcd(rows, columns) == 1;
    std::vector<Values> transposed(columns);
    for (int row = 0; row < rows; ++row)
    {
      Values line;
      for (int column = 0; column < columns; ++column)
      {
        line.push_back(x[(column * rows + row * (areCoprime ? columns : 1)) % length]);
      }
      line = this->Transform(line);
      for (int column = 0; column < columns; ++column)
      {
        transposed[column].push_back(this->Rotate(line[column], areCoprime ? 0 : row * column, length));
      }
    }
    for (Values & line : transposed)
    {
      line = this->Transform(line);
    }
    Values y;
    for (int k = 0; k < length; ++k)
    {
      y.push_back(transposed[k % columns][areCoprime ? k % rows : k / columns]);
    }
    return y;
  }

  std::string m_Code;
  int         m_Names{ 0 };
};
} // namespace

const std::string &
GetButterfly(int radix)
{
  // Never destroyed: filters may run after main.
  static auto &     butterflies = *new std::map<int, std::string>;
  static std::mutex mutex;

  const std::lock_guard lock(mutex);
  std::string &         code = butterflies[radix];
  if (code.empty())
  {
    code = ButterflyWriter().Write(radix);
  }
  return code;
}

} // namespace itk::accel
